from aidportal.cli import main

main()
