"""Listing a public S3 bucket over plain HTTP."""

from dataclasses import dataclass, field
from urllib.parse import urlencode
from xml.etree import ElementTree

import httpx

from tbbench.errors import InputError
from tbbench_builders.download.web import fetch


@dataclass
class Listing:
    """What lies directly in a folder: its folders, and its files with their sizes."""

    folders: list[str] = field(default_factory=list)
    files: dict[str, int] = field(default_factory=dict)


def list_folder(client: httpx.Client, bucket: str, folder: str) -> Listing:
    prefix = f"{folder}/"
    query = {"list-type": "2", "prefix": prefix, "delimiter": "/"}
    listing = Listing()
    while True:
        url = f"{bucket}/?{urlencode(query)}"
        body = fetch(client, url)
        try:
            page = ElementTree.fromstring(body)
            if not page.tag.endswith("ListBucketResult"):
                raise ValueError(page.tag)
            for entry in page.iterfind("{*}Contents"):
                name = entry.findtext("{*}Key", "").removeprefix(prefix)
                listing.files[name] = int(entry.findtext("{*}Size", ""))
        except (ElementTree.ParseError, ValueError) as error:
            raise InputError(f"{url} did not answer with an S3 listing") from error
        for entry in page.iterfind("{*}CommonPrefixes"):
            listing.folders.append(entry.findtext("{*}Prefix", "").removeprefix(prefix).strip("/"))
        token = page.findtext("{*}NextContinuationToken")
        if not token:
            return listing
        if token == query.get("continuation-token"):
            raise InputError(f"{url} repeats the same page of its listing")
        query["continuation-token"] = token
