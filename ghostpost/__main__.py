from ghostpost.cli import main

main(prog_name="ghostpost")
