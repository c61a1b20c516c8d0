import pytest

from newsloom.models.text.places import country_of, find_places


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("U.S. prices were flat, but Japan's rose.", ["US", "JP"]),
        ("Norwegians vote as Oslo braces for snow", ["NO", "NO"]),
        ("Floods in South Sudan", ["SS"]),
        ("A New Mexico court ruled.", ["US-NM"]),
        ("Growth slows in Latin America", []),
        ("They told us that the turkey was on the china plate.", []),
        ("日本和美国的物价", ["JP", "US"]),
    ],
)
def test_names_adjectives_and_cities_give_their_places(text, codes):
    assert find_places(text) == codes


def test_a_region_is_in_its_country():
    assert [country_of(code) for code in find_places("Texas and France")] == ["US", "FR"]
