from terrasweep.cli import main

main()
