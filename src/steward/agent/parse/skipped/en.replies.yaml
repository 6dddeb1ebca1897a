skipped_because: "I have no figure for “{name}”. Its definition was not imported: {reason}. An admin can define it in the catalog."
skipped_definition: I have no figure for “{name}”. Its definition was not imported. An admin can define it in the catalog.
