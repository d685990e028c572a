"""What the headers and values suggest: the study, the target, the other roles and the leaks."""
