"""Files of boxes and masks, as other tools read and write them. Nothing here knows the database."""
