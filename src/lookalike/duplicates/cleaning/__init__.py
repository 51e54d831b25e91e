"""Move spare files into a holding folder, put them back, or hand them to the trash.

A user's file is only ever renamed, so it is whole under one name or the other at every moment.
"""
