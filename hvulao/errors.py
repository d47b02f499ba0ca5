"""The one exception family. A message names the file, the place and the remedy."""


class HvulaoError(Exception):
    """Anything that the user can put right."""

    exit_status = 2


class InputError(HvulaoError):
    """A wrong call, or an input that cannot be opened or decoded."""


class DataError(HvulaoError):
    """An input that opens, but whose content rules out the job."""

    exit_status = 1
