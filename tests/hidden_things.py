"""Gives the scene of the `mill` fixture one of each kind of secret."""

# Each is part of a secret, and must be in nothing that players get.
UNSEEN = ["lurker", "talons", "tripwire", "brooding", "poor sight", "prince", "diary", "cornered"]


def hide_things(mill):
    mill.write("lurker", "tags: [talons]\nlimits: {harm: 2}\nconsequences: ['Raked ({cut-1})']")
    mill.write("diary", "kind: challenge\ntags: [prince in disguise]")
    mill("scene add lurker --hidden")
    mill("mark scene -t -tripwire --hide tripwire")
    mill("mark boar -s +brooding-2 --hide brooding --set 'secrets+=It is a prince'")
    mill("mark boar --set 'features+=Cornered: When harmed it turns.'")
    mill("mark bea --set 'secrets+=She is a prince'")
    mill("note --secret The prince waits")
