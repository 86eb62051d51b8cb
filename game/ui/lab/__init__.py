"""The lab's screens: the room's panels, the workbench, the console and the replay controls."""
