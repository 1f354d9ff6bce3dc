"""Saves one test card with Pillow in each way that people's files come, for lib/picture's tests.

Needs pillow. Run from the top of the repository.
"""

from pathlib import Path

from PIL import Image, ImageDraw

OUT = Path("lib/picture/src/test/resources/cards")
WIDTH, HEIGHT = 48, 32
QUARTERS = [(220, 30, 30), (30, 180, 60), (30, 60, 220), (128, 128, 128)]
ORIENTATION_TAG = 0x0112
# What a camera did to the upright picture, for each orientation from 2 on.
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def main() -> None:
    OUT.mkdir(parents=True, exist_ok=True)
    card = Image.new("RGB", (WIDTH, HEIGHT))
    for index, colour in enumerate(QUARTERS):
        left, top = index % 2 * WIDTH // 2, index // 2 * HEIGHT // 2
        ImageDraw.Draw(card).rectangle((left, top, WIDTH, HEIGHT), fill=colour)

    for extension in ("png", "jpg", "webp", "gif", "bmp"):
        card.save(OUT / f"plain.{extension}", quality=95)
    card.save(OUT / "progressive.jpg", quality=95, progressive=True)
    card.save(OUT / "lossless.webp", lossless=True)
    card.convert("CMYK").save(OUT / "cmyk.jpg", quality=95)
    card.convert("RGBA").save(OUT / "opaque-alpha.png")
    for extension in ("png", "bmp"):
        card.quantize(4).save(OUT / f"palette.{extension}")
    for extension in ("png", "gif", "webp"):
        later = [card.rotate(180)]
        card.save(OUT / f"animated.{extension}", save_all=True, append_images=later, quality=95)

    Image.new("RGB", (512, 512), QUARTERS[0]).save(OUT / "blank.webp", lossless=True)
    Image.new("RGB", (6000, 4200)).save(OUT / "blank-huge.webp", lossless=True, method=0)

    grey = card.convert("L")
    grey.save(OUT / "grey.png")
    grey.save(OUT / "grey.jpg", quality=95)
    grey.convert("LA").save(OUT / "grey-alpha.png")
    grey.convert("I").point(lambda value: value * 257).convert("I;16").save(OUT / "grey-16.png")

    # The last quarter is black, and half transparent: grey again, over white.
    clear = card.convert("RGBA")
    ImageDraw.Draw(clear).rectangle((WIDTH // 2, HEIGHT // 2, WIDTH, HEIGHT), fill=(0, 0, 0, 127))
    clear.save(OUT / "alpha.png")
    clear.save(OUT / "alpha.webp", quality=95)
    clear.save(OUT / "alpha-lossless.webp", lossless=True)
    clear.quantize(4).save(OUT / "alpha-palette.png")

    for orientation, turn in STORED_AS.items():
        exif = Image.Exif()
        exif[ORIENTATION_TAG] = orientation
        for extension in ("jpg", "png", "webp") if orientation == 6 else ("jpg",):
            card.transpose(turn).save(OUT / f"turned-{orientation}.{extension}", quality=95, exif=exif)


if __name__ == "__main__":
    main()
