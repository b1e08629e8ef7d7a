from lockhorn.cli import main

main()
