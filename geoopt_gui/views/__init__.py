"""Tables and sentences to show, the same in the window, on the command line and in exports."""
