"""Makes the README's animation from the viewer, with Chromium: python docs/animate.py LOG docs/demo.gif"""

import subprocess
import sys
import tempfile
import time

from PIL import Image

from surefoot.logs.run.reader import RunLog
from surefoot.view.playback import Playback
from surefoot.view.player import HOST, Player, serving

SIZE = (520, 320)
STEP_NS, FRAME_MS = 200_000_000, 100
"""Twice as fast as the run."""
SPAN_NS = (4_000_000_000, 24_000_000_000)
"""From the weighing until the robot is well onto the sand."""
BROWSER = (
    "chromium",
    "--headless",
    "--no-sandbox",
    "--disable-background-networking",
    "--enable-unsafe-swiftshader",
)


def frames(log, step_ns=STEP_NS, span_ns=(0, 2**62)):
    playback = Playback(RunLog(log))
    with serving() as server, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        player = Player(server, playback)
        server.scene.configure_default_lights(cast_shadow=False)
        # The window is drawn all the time, so it is kept small.
        options = (f"--user-data-dir={profile}", "--window-size=500,160")
        browser = subprocess.Popen(
            [*BROWSER, *options, f"http://{HOST}:{server.get_port()}"], stderr=subprocess.DEVNULL
        )
        try:
            while not server.get_clients():
                if browser.poll() is not None:
                    sys.exit("Chromium ended before it had connected.")
                time.sleep(0.2)
            (client,) = server.get_clients().values()
            time.sleep(5.0)
            for t_ns in range(
                playback.start_ns + span_ns[0], min(playback.start_ns + span_ns[1], playback.end_ns), step_ns
            ):
                player.show(t_ns)
                server.flush()
                picture = client.get_render(*SIZE[::-1], transport_format="png", timeout=300)
                page = Image.new("RGBA", SIZE, "white")
                yield Image.alpha_composite(page, Image.fromarray(picture)).convert("RGB")
        finally:
            browser.terminate()
            browser.wait()


def main(log, target):
    pictures = list(frames(log, span_ns=SPAN_NS))
    sheet = Image.new("RGB", (SIZE[0], 3 * SIZE[1]))
    for row in range(3):
        sheet.paste(pictures[(2 * row + 1) * len(pictures) // 6], (0, row * SIZE[1]))
    palette = sheet.quantize(63, Image.Quantize.MAXCOVERAGE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(target, save_all=True, append_images=rest, duration=FRAME_MS, loop=0, optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
