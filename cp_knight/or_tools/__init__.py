"""Running CP-SAT, whatever the model. Nothing here knows what a tour is.

runner           one search, in a thread of its own
parameters       our settings for each kind of search
user_parameters  the user's, checked
messages         a model as a protobuf message, and copies of its constraints
"""


def import_fault() -> Exception | None:
    """Import OR-Tools, which is most of a short run. Returns what went wrong, if anything."""
    try:
        import ortools.sat.python.cp_model  # noqa: F401, PLC0415
    except (ImportError, OSError) as error:
        if isinstance(error.__cause__, KeyboardInterrupt):
            # Ctrl-C while a compiled module loads comes back wrapped like this.
            raise error.__cause__ from None
        return error
    return None
