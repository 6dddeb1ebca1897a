not_yet: “{text}” has not happened yet, so there are no figures for it. Ask for a forecast to look ahead.
