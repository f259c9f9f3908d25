"""Decides which paragraphs count. Only addresses and keys travel between machines for this."""

import polars as pl

from .reading import Outline

ADDRESS_CLAIMS = pl.Schema({"url": pl.String(), "split": pl.UInt32(), "row": pl.UInt32()})
LOST_ADDRESSES = pl.Schema({"split": pl.UInt32(), "row": pl.UInt32()})
KEY_CLAIMS = pl.Schema({"key": pl.Int64(), "source": pl.String(), **ADDRESS_CLAIMS, "position": pl.UInt32()})
REPEATS = pl.Schema({**LOST_ADDRESSES, "position": pl.UInt32()})


def address_claims(outline: Outline) -> pl.DataFrame:
    return outline.documents.filter(pl.col("place").is_not_null())


def lost_addresses(claims: pl.DataFrame) -> pl.DataFrame:
    """Of the rows that name one address, the first has it, and the others go by their places in their files."""
    return _all_but_first(claims, "url", order=["split", "row"])


def key_claims(outline: Outline, lost: pl.DataFrame) -> pl.DataFrame:
    has_lost = pl.col("row").is_in(lost["row"].implode())
    documents = outline.documents.with_columns(url=pl.when(has_lost).then("place").otherwise("url"))
    return outline.paragraphs.drop_nulls("key").join(documents, on="row")


def repeats(claims: pl.DataFrame) -> pl.DataFrame:
    """A paragraph with a key counts only in its first place, by source and then by address."""
    return _all_but_first(claims, "key", order=["source", "url", "position", "split", "row"])


def _all_but_first(claims: pl.DataFrame, name: str, order: list[str]) -> pl.DataFrame:
    return claims.filter(pl.col(name).is_duplicated()).sort(order).filter(~pl.col(name).is_first_distinct())
