"""What a call may raise. Each message names the cause, and what to do about it."""


class FreqdictError(Exception):
    """The base of all the others."""


class UsageError(FreqdictError, ValueError):
    """An option or a query makes no sense."""


class FileError(FreqdictError, OSError):
    """A file could not be read or written."""


class NoCorpusError(FreqdictError, FileNotFoundError):
    """The folder holds no corpus."""


class BusyError(FreqdictError):
    """Another call or process is writing to the corpus."""


class StorageError(FreqdictError):
    """The corpus is damaged, cannot be written, or comes from a later version."""


class UnreachableError(FreqdictError):
    """No start address, or no peer, could be reached."""


class NoWordsError(FreqdictError):
    """There are no words to work with."""


class BadListError(FreqdictError, ValueError):
    """A word list could not be understood."""
