import pytest

from quoting.catalogue.lists import tariff_file
from quoting.workshop.errors import Refused


def rates(*rows, header="Code NC8;Libellé;Taux d'octroi de mer;OMER 2026;OMI"):
    return tariff_file.read("\n".join([header, "7315;Chaînes;1;1;0", *rows]).encode(), "t").rates


@pytest.mark.parametrize("code", ["7315 11 10 (EX)", "7315 11 10 EX1", "EX", "", "73151110"])
def test_an_exception_however_it_is_written_refuses_its_code(code):
    assert rates("7315 11 10;Chaînes;4;2,5;0")["73151110"] == {"OM": 4, "OMR": 2.5}
    assert rates("7315 11 10;Chaînes;4;2,5;0", f"{code};Autres;15;2,5;0")["73151110"] is None


@pytest.mark.parametrize("row", ["7315 11 10*;Chaînes;4;2,5;0", "7315 11 10;Chaînes;;;"])
def test_an_unclear_row_does_not_fall_back_on_a_shorter_code(row):
    assert rates(row)["73151110"] is None


def test_a_tariff_that_lacks_one_of_its_two_rates_is_refused():
    with pytest.raises(Refused, match="OME, OMER"):
        rates(header="Code;Libellé;Taux;OMER;OMI")
