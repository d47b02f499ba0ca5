"""`python -m hvulao`, which is also how `torchrun -m` starts a run."""

from hvulao.cli.main import main

if __name__ == "__main__":
    main()
