task: tbbench
dataset_path: !function tbbench_models.harnesses.lmms.hooks.DATASET_PATH
dataset_name: default
test_split: test
output_type: generate_until
process_docs: !function tbbench_models.harnesses.lmms.hooks.process_docs
doc_to_visual: !function tbbench_models.harnesses.lmms.hooks.doc_to_visual
doc_to_text: !function tbbench_models.harnesses.lmms.hooks.doc_to_text
doc_to_target: answer
process_results: !function tbbench_models.harnesses.lmms.hooks.process_results
cluster_key: group
generation_kwargs:
  max_new_tokens: 1024
  temperature: 0
  do_sample: false
  # The default stops at the first blank line, before many a model's conclusion.
  until: []
lmms_eval_specific_kwargs:
  options: true
  blind: false
metric_list:
  - &accuracy
    metric: average
    aggregation: !function tbbench_models.harnesses.lmms.hooks.mean_of_tasks
    higher_is_better: true
  - {<<: *accuracy, metric: relative_distance}
  - {<<: *accuracy, metric: spatial_reasoning}
  - {<<: *accuracy, metric: orientation_reasoning}
  - {<<: *accuracy, metric: other_lane_to_ego}
  - {<<: *accuracy, metric: other_lane_changing}
  - {<<: *accuracy, metric: other_turning}
  - {<<: *accuracy, metric: ego_turning}
  - {<<: *accuracy, metric: ego_traverse_distance}
