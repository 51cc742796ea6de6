"""The kinds of thing that a cell can hold."""

from enum import IntEnum


class Kind(IntEnum):
    """The order matters: gaps, then text from WITH_UNIT, then numbers from WHOLE."""

    EMPTY = 0
    MISSING = 1  # NA
    BOUND = 2  # <0.5, or a spreadsheet's #DIV/0!: it stands where a number should

    WITH_UNIT = 3  # 12 kg
    HASH_NUMBER = 4  # #7
    HASH_TEXT = 5  # #run
    SAMPLE_CODE = 6  # QC1
    TEXT = 7
    HINT = 8  # N, or "Total protein": a summary only by its arithmetic, or beside another
    SUMMARY_IF_LAST = 9  # Max
    SUMMARY = 10  # Average

    WHOLE = 11  # 12
    DIGIT_CODE = 12  # 007, or more digits than a float keeps
    POINT = 13  # 1.5, or 1,234,567
    COMMA = 14  # 1,5, or 1.234.567
    GROUPED_POINT = 15  # 1,234.5
    GROUPED_COMMA = 16  # 1.234,5
    UNCLEAR_POINT = 17  # 1.234 may be a decimal, or over a thousand
    UNCLEAR_COMMA = 18  # and so may 1,234
    PERCENT_POINT = 19  # 1.5%, or 2%
    PERCENT_COMMA = 20  # 1,5%
