from cmreport.cli import main

main()
