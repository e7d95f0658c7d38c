class Refusal(Exception):
    """Why something was not done, as a translated sentence for the person who asked.

    A page shows it as a message, a job as its error, and a command as its last line.
    """
