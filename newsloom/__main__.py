from newsloom.producers.cli import main

main()
