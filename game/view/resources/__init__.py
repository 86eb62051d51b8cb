"""Resources shared by all battle views: tables, scenery, signals and quality."""
