"""The plugin. It is a package only so that `reflect adapter install` can find its skills."""
