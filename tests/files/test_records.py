import pytest

from hvulao.errors import InputError
from hvulao.files.records import is_untouched, recorded_folder


@pytest.fixture
def output(tmp_path):
    with recorded_folder(tmp_path / "out", "stats") as folder:
        (folder / "ຕາຕະລາງ.csv").write_text("1")
        (folder / "README.md").write_text("2")
    return tmp_path / "out"


def test_a_lost_file_or_finders_own_does_not_block_the_next_run(output):
    (output / ".DS_Store").touch()
    assert is_untouched(output, "stats", whole=True)
    (output / "README.md").unlink()
    assert is_untouched(output, "stats") and not is_untouched(output, "stats", whole=True)


def test_one_command_does_not_replace_the_output_of_another(output):
    with pytest.raises(InputError, match="did not write"), recorded_folder(output, "export"):
        pass
    assert (output / "README.md").read_text() == "2"


def test_a_link_to_nothing_is_an_edit(output):
    (output / "README.md").unlink()
    (output / "README.md").symlink_to("gone")
    assert not is_untouched(output, "stats")
