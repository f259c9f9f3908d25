"""The `freqdict` command."""

import signal
import sys

from . import _native


def main() -> None:
    # Python would act on Ctrl-C only once the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["freqdict", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
