"""The chooser asks for the order of day and month, but only where a table leaves it open."""

import gzip


def test_the_order_is_chosen_in_the_dialog(user, tmp_path):
    rows = "".join(f"{k % 9 + 1:02}/02/1970,{k % 7}.5,{'ab'[k % 2]}\n" for k in range(30))
    path = tmp_path / "dated.csv.gz"
    path.write_bytes(gzip.compress(f"sown,damp,kind\n{rows}".encode()))

    def fill(dialog):
        user.choose(dialog.roles[0], "sown")
        user.wait(lambda: "ambiguous" in dialog.message.text())
        assert not dialog.confirm.isEnabled()
        user.choose(dialog.options["dates"], "Day first")
        user.wait(dialog.confirm.isEnabled)
        user.press(dialog.confirm)

    user.will_answer(fill)
    user.window.open(path)
    assert user.data.points[:2, 0].tolist() == [31, 32]
