"""What `history` and `replay` make of the transcripts in a box."""


def runs(box, *flags):
    done = box.cli("history", "--format", "json", *flags)
    assert (done.err, done.json["skippedLines"]) == ("", 0)
    return done.json["runs"]


def changes(box):
    done = box.cli("replay", "--trust", "--format", "json").json
    return [(each["subject"], each["was"], each["outcome"]) for each in done["results"]]
