"""Real video, real OCR. Speech to text runs only where a model's folder is named."""

import os
import shutil
import subprocess

import av
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from steward.knowledge_ingest.documents import media
from steward.knowledge_ingest.documents.transcripts import read_transcript
from tests.support import hotels

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs tesseract")
VTT = """WEBVTT

NOTE made by a meeting app

00:00.500 --> 00:03.000
<v Ann>Welcome.</v>

00:06.200 --> 00:08.000
So from now on, takings

00:08.000 --> 00:11.000 align:start
should leave out spa.
"""
SRT = """1
00:00:00,500 --> 00:00:03,000
<i>Welcome.</i>

2
00:00:06,200 --> 00:00:08,000
So from now on, takings

3
00:00:08,000 --> 00:00:11,000
So from now on, takings
should leave out spa.
"""


def film(path, slides):
    """Six seconds a slide, with a corner that never holds still, as a speaker's face does."""
    chance = np.random.default_rng(1)
    with av.open(str(path), "w") as container:
        stream = container.add_stream("mpeg4", rate=1, width=640, height=360, bit_rate=400_000)
        for text in (text for text in slides for _ in range(6)):
            picture = Image.new("RGB", (640, 360), "white")
            ImageDraw.Draw(picture).text(
                (30, 40), text, "black", ImageFont.load_default(30), spacing=30
            )
            face = Image.fromarray(chance.integers(0, 255, (3, 3), np.uint8)).resize((90, 90))
            picture.paste(face, (540, 260))
            container.mux(stream.encode(av.VideoFrame.from_image(picture)))
        container.mux(stream.encode())


@needs_tesseract
def test_a_spoken_rule_changes_an_answer_and_is_cited_by_its_time(office):
    film(office.folder / "review.mp4", ["Monthly review", "New rules\nNo show means a late guest"])
    office.write("review.en.vtt", VTT)
    assert office.ingest().counts == {"added": 1}
    assert [each.passage[:4] for each in office.project.analyst.documents.of(1)] == [
        ("Monthly review\nWelcome.", "Monthly review", None, 0),
        (
            "No show means a late guest\nSo from now on, takings should leave out spa.",
            "New rules",
            None,
            6,
        ),
    ]
    office.approve_rules()
    answer = office("takings")
    with hotels.reference() as database:
        expected = database.execute("SELECT sum(amount) FROM paid WHERE kind <> 'spa'").fetchall()
    assert hotels.plain(answer.evidence[0].rows) == hotels.plain(expected)
    assert answer.notices[0].startswith("From review.mp4, 0:06, “New rules”: “So from now on")
    assert office.ingest().counts == {"unchanged": 1}


def test_only_a_new_slide_is_a_keyframe(tmp_path):
    film(tmp_path / "a.mp4", ["One", "One", "One\nand a bullet", "Two"])
    with av.open(str(tmp_path / "a.mp4")) as container:
        assert [second for second, _ in media._keyframes(container)] == [0, 12, 18]


def test_both_transcript_formats_say_the_same():
    assert read_transcript(SRT) == read_transcript(VTT)
    assert read_transcript(VTT)[1] == (6.2, "So from now on, takings")


def test_what_is_no_recording_is_reported(office):
    office.write("a.mp4", "not a film")
    office.write("b.vtt", "no cues")
    first, second = office.ingest().errors
    assert "not a readable recording" in first
    assert "has no line such as" in second


def test_speech_is_turned_into_timed_text(tmp_path):
    model = os.environ.get("STEWARD_TEST_SPEECH_MODEL")
    if not (model and shutil.which("espeak-ng")):
        pytest.skip("needs espeak-ng, and a faster-whisper model in STEWARD_TEST_SPEECH_MODEL")
    words = '<speak>Thank you.<break time="5s"/>Please read the new definition.</speak>'
    subprocess.run(["espeak-ng", "-m", "-v", "en-us", "-w", tmp_path / "a.wav", words], check=True)
    *_, said = media.speech(tmp_path / "a.wav", model)
    assert "definition" in said.text
    assert 5 < said.second < 7
