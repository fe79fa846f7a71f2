"""The project's own checks, campaigns and figures. None of this ships."""
