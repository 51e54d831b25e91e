"""Find what changed, describe it on threads or a cluster, and commit it."""
