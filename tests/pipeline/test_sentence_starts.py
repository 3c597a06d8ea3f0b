import pytest


@pytest.mark.parametrize(
    "marked",
    [
        "It rains. |We stay in! |Why? |Nobody knows",
        "Dr. Lee met Mrs. Ito at 5 p.m. on Jan. 3 in the U.S. Senate.",
        "She lives in the U.S. |They do not.",
        'He said "Stop." |Then he left (quickly). |"Why?" she asked.',
        "See Fig. 3 and No. 12 for 3.5 kg, approx. two bags.",
        "1. Mix the flour. |2. Bake it.",
        "A title\n\n|A line that\nis wrapped.\n|Another.",
        "no capitals here. |still two sentences.",
        "Wait... what? |Really?! |Yes.",
        "  Leading space.   |Trailing space.  ",
        "Open example.com/a.html or J. K. Smith's notes.",
    ],
)
def test_boundaries_are_found(trained, marked):
    doc = trained(marked.replace("|", ""))
    assert "|".join(sentence.text_with_ws for sentence in doc.sents) == marked


def test_boundaries_that_are_set_are_respected(trained):
    doc = trained.make_doc("Owls hunt. Mira paints boats")
    doc[4].is_sent_start = True
    inputs = [sentence._.graph.input for sentence in trained(doc).sents]
    assert inputs == ["Owls hunt. Mira", "paints boats"]
