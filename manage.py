#!/usr/bin/env python3
from aidportal.cli import main

if __name__ == "__main__":
    main()
