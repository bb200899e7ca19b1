from .management.cli import main

main()
