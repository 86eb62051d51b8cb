from game.app.cli.main import main

main(prog_name="potato")
