"""Files of boxes, as other tools read and write them. Nothing here knows the database."""
