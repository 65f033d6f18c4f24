"""Whom a sentence speaks of."""

PARTIES = {
    "ENTITY1": "entity # 1, entity 1, entity one, # 1, first entity, cyan box, cyan NUMBER d box,"
    "cyan car, cyan vehicle, cyan boxed vehicle, cyan boxed car, cyan one, cyan entity,"
    "cyan wireframe, cyan bounding box",
    "ENTITY2": "entity # 2, entity 2, entity two, # 2, second entity, magenta box, magenta one,"
    "magenta NUMBER d box, magenta car, magenta vehicle, magenta entity, magenta wireframe,"
    "magenta bounding box",
    "TARGET": "entity, target, target vehicle, target car, they, both entities",
    "MARKED": "marked, highlighted, boxed, tracked, labeled, labelled, tagged, outlined,"
    "indicated, identified, in question, of interest",
    "EGO": "ego, ego vehicle, ego car, self car, self vehicle, our car, our vehicle, your car,"
    "your vehicle, my car, my vehicle, our own car, own vehicle, we, us, camera, front camera,"
    "camera car, camera vehicle, host vehicle, dashcam, observer, viewer, ours, yours, host",
    "OUR": "our",
    "YOUR": "your",
    "CAR": "car, vehicle, driver, object, automobile",
    "VEHICLE": "suv, van, minivan, truck, lorry, bus, sedan, hatchback, pickup, pickup truck,"
    "taxi, cab, motorcycle, motorbike, motorcyclist, scooter, bicycle, bike, cyclist, pedestrian,"
    "tram, trailer, wagon, coupe, jeep, person, saloon, estate, crossover, minibus, coach, semi,"
    "moped, convertible, ambulance, tractor, rider, man, woman, child, tanker, camper, campervan,"
    "roadster, limousine, rickshaw, forklift",
    "COLOR": "white, black, red, blue, green, grey, gray, silver, yellow, orange, brown, dark,"
    "beige",
    "OTHER": "objects, cars, vehicles, pedestrians, trucks, buses, cyclists, sedans, suvs, vans,"
    "people, road users, drivers, traffic, cross traffic, crossing traffic, others, motorbikes,"
    "motorcycles, lorries, saloons, taxis, bikes, everyone, everybody, everyone else,"
    "everybody else, near car, nearer car, farther car",
    "TARGET BOTH": "both, entities",
    "PAIR": "the two, these two, the pair, the vehicles, the cars",
    "SCENERY": "scenery, background, building~, tree~, surroundings, landscape, landmark~,"
    "environment, horizon, vanishing point, world, house~, pole~, everything, features,"
    "storefronts, skyline, optical flow, crosswalk, shadow~, fence~, wall~, lamp post~, lamppost~,"
    "street light~, streetlight~, traffic light~, traffic signal~, shop~, hedge~, barrier~,"
    "guardrail~, bush~, sun, sky, bridge, bus stop, cone~",
    "ANOTHER": "another, other, second, lead, leading, preceding, nearby, surrounding",
    "IT": "it, he, she",
    "ITS": "its, his, her, their",
    "EACHOTHER": "each other, one another",
    "POSS": "'s",
    "THE": "the, the camera facing",
    "A": "a, an, any, some",
    "OUR LANE": "one we're in, one we are in, lane we're in, lane we are in, in our path,"
    "ego lane, host lane, ego vehicle lane",
}
