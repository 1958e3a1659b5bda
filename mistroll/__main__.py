from mistroll.cli.app import main

main()
