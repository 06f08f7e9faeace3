"""A small Turkish lexicon and its regular inflection."""

from functools import cache

from morphbench.synthetic.syntax import (
    RELATIONS,
    Language,
    Phrase,
    Word,
    inflected,
    parse_lexicon,
    uninflected,
)

LEXICON = parse_lexicon("""
food.people: aşçı garson fırıncı kasap manav pastacı
food.places: mutfak lokanta fırın pastane kantin
food.meals: çorba ekmek pilav börek köfte balık makarna omlet kebap
    | sıcak tuzlu acı yağlı baharatlı | pişir ısıt hazırla tuzla | piş soğu
food.fruit: elma armut portakal erik kiraz muz limon kavun
    | olgun tatlı ekşi sulu taze | soy doğra yıka dilimle | çürü olgunlaş
school.people: öğretmen öğrenci müdür profesör asistan yazar
school.places: okul sınıf kütüphane lise fakülte
school.texts: kitap dergi makale roman şiir sözlük masal mektup
    | uzun kısa bilimsel resimli | oku yaz çevir özetle | başla bit
school.problems: soru ödev problem denklem alıştırma bulmaca test
    | zor kolay basit karmaşık | çöz açıkla tekrarla anla | zorlaş kolaylaş
transport.people: şoför yolcu pilot kaptan makinist tamirci
transport.places: garaj istasyon liman durak otopark
transport.vehicles: araba otobüs kamyon tren taksi bisiklet tramvay minibüs
    | hızlı yavaş elektrikli modern | sür durdur kirala onar | dur hızlan
transport.luggage: bavul çanta paket kutu valiz koli sandık
    | ağır hafif boş dolu | taşı yükle tart indir | düş kaybol
farm.people: çiftçi çoban bahçıvan köylü veteriner
farm.places: köy çiftlik tarla bahçe ahır
farm.animals: inek koyun keçi at tavuk eşek kuzu ördek
    | aç uysal besili evcil | besle okşa otlat yakala | uyu otla
farm.plants: ağaç çiçek fidan gül lale buğday çalı
    | yeşil bodur yabani körpe | sula dik buda gübrele | büyü yeşer
building.people: işçi usta mühendis mimar marangoz boyacı
building.places: atölye fabrika şantiye depo bodrum
building.parts: duvar çatı kapı tavan balkon baca pencere merdiven
    | yüksek sağlam geniş ahşap | boya ölç yık güçlendir | çök çatla
building.tools: çekiç balta testere matkap bıçak kürek keski
    | keskin paslı çelik kör | kullan temizle getir sakla | paslan kırıl
people: | genç yaşlı deneyimli yorgun çalışkan sakin | | git gel dön koş yürü
places: | büyük küçük yeni eski uzak | | açıl kapan
positive: | güzel harika mükemmel şahane hoş kusursuz enfes muhteşem
    | öv beğen sev öner | | keyifle sevinçle hevesle
negative: | kötü berbat korkunç çirkin rezil iğrenç kusurlu bozuk
    | eleştir kötüle küçümse yer | | maalesef öfkeyle sertçe
neutral: | sıradan normal olağan standart ortalama tipik bildik
    | incele gör göster anlat | | bazen genellikle yine
names: Ali Ayşe Mehmet Zeynep Ahmet Elif Mustafa Fatma Murat Emine Hasan Selin Ömer Merve Burak Esra Emre
    Özlem Hüseyin Derya Kerem Leyla Yusuf Ebru Orhan Sibel Tolga Gamze Serkan Aylin
cities: İstanbul İzmir Bursa Antalya Konya Adana Trabzon Samsun Sinop Kars Sivas Muş Edirne Bolu Rize Uşak
regions: Avrupa Asya Amerika Afrika Anadolu | Kuzey Güney Doğu Batı
organisations: Üniversite Banka Belediye Enstitü Akademi Tiyatro
capital-country: Ankara Türkiye Paris Fransa Berlin Almanya Roma İtalya Londra İngiltere Moskova Rusya
    Madrid İspanya Atina Yunanistan Tokyo Japonya Budapeşte Macaristan Sofya Bulgaristan
    | Türk Fransız Alman İtalyan İngiliz Rus İspanyol Yunan Japon Macar Bulgar
capital: turist sanatçı diplomat gazeteci | | ağırla karşıla
country: kumaş şarap mobilya ilaç | | üret sat
male-female: baba anne erkek kadın kral kraliçe dede nine amca hala dayı teyze prens prenses oğlan kız
    damat gelin aktör aktris | mavi siyah mor gri kahverengi sarı kırmızı turuncu beyaz pembe
male: ceket gömlek pantolon yelek | | giy ilikle
female: elbise etek bluz hırka | | seç dene
""")

_VOWELS = "aıoueiöü"
_HARMONY = {
    "A": dict(zip(_VOWELS, "aaaaeeee", strict=True)),
    "I": dict(zip(_VOWELS, "ııuuiiüü", strict=True)),
}
_VOICED = {"p": "b", "ç": "c", "t": "d", "k": "ğ"}
_VOICED_T = {"armut", "damat", "git"}
# Each role's case, its suffix, and the consonant that parts the suffix from a vowel.
_CASES = {
    "object": ("Acc", "I", "y"),
    "owner": ("Gen", "In", "n"),
    "in": ("Loc", "DA", ""),
    "from": ("Abl", "DAn", ""),
    "to": ("Dat", "A", "y"),
    "with": ("Ins", "lA", "y"),
}
_TENSES = {
    "Iyor": {"Aspect": "Prog", "Tense": "Pres"},
    "DI": {"Aspect": "Perf", "Tense": "Past"},
    "AcAk": {"Aspect": "Perf", "Tense": "Fut"},
    "mIş": {"Aspect": "Perf", "Tense": "Past", "Evident": "Nfh"},
}
# Each person's pronoun, its usual ending, and its ending after the plain past.
_PERSONS = {
    ("3", "Sing"): ("o", "", ""),
    ("1", "Sing"): ("ben", "Im", "m"),
    ("1", "Plur"): ("biz", "Iz", "k"),
    ("3", "Plur"): ("onlar", "lAr", "lAr"),
    ("2", "Plur"): ("siz", "sInIz", "nIz"),
    ("2", "Sing"): ("sen", "sIn", "n"),
}


def _vowels(text: str) -> list[str]:
    return [letter for letter in text.replace("İ", "i").lower() if letter in _VOWELS]


def _attach(morphs: list[str], suffix: str, buffer: str = "", *, voice: bool = False) -> list[str]:
    """Add a suffix in which A and I stand for harmonising vowels, and D for d or t."""
    stem = text = "".join(morphs)
    for letter in buffer + suffix if stem[-1] in _VOWELS else suffix:
        if letter in _HARMONY:
            letter = _HARMONY[letter][_vowels(text)[-1]]
        elif letter == "D":
            letter = "t" if text[-1] in "çfhkpsşt" else "d"
        text += letter
    if voice and stem[-1] in _VOICED and suffix.startswith(("A", "I")):
        morphs = [*morphs[:-1], morphs[-1][:-1] + _VOICED[stem[-1]]]
    return [*morphs, text[len(stem) :]] if suffix else morphs


@cache
def _noun(lemma: str, role: str, number: str, owned: bool) -> Word:
    case, suffix, buffer = _CASES.get(role, ("Nom", "", ""))
    name = lemma[0].isupper()
    # Longer words voice a final stop that follows a vowel (kitabı, but otoparkı), though seldom a t.
    regular = len(_vowels(lemma)) > 1 and lemma[-2] in _VOWELS and lemma[-1] != "t"
    voice = not name and (regular or lemma in _VOICED_T)
    feats = {"Case": case, "Number": number, "Person": "3"}
    morphs = _attach([lemma], "lAr" if number == "Plur" else "")
    if owned:
        morphs = _attach(morphs, "I", "s", voice=voice)
        feats |= {"Number[psor]": "Sing", "Person[psor]": "3"}
        buffer = buffer if case == "Ins" else "n"
    if suffix:
        morphs = _attach(morphs, suffix, buffer, voice=voice)
        morphs[-1] = "'" * name + morphs[-1]
    return inflected(lemma, "PROPN" if name else "NOUN", *morphs, **feats)


def _noun_phrase(noun: str, role: str, number: str, adjective: str, owner: Phrase | None) -> Phrase:
    before: tuple[Phrase, ...] = (owner,) if owner else ()
    # A nationality makes a compound, whose head is marked as owned: Türk kumaşı.
    compound = adjective.istitle() and noun.islower()
    if adjective:
        before += (Phrase(uninflected(adjective, "ADJ"), "nmod:poss" if compound else "amod"),)
    after = (Phrase(uninflected("için", "ADP"), "case"),) if role == "for" else ()
    relation = "nmod:poss" if RELATIONS[role] == "nmod" else RELATIONS[role]
    return Phrase(_noun(noun, role, number, compound or owner is not None), relation, before, after)


@cache
def _conjugate(lemma: str, tense: str, person: str, number: str) -> Word:
    # The progressive's vowel replaces the stem's: bekle, bekliyor.
    stem = lemma[:-1] if tense == "Iyor" and lemma[-1] in _VOWELS else lemma
    morphs = _attach([stem], tense, "y" * (tense == "AcAk"), voice=lemma in _VOICED_T)
    _, ending, past_ending = _PERSONS[person, number]
    morphs = _attach(morphs, past_ending if tense == "DI" else ending, voice=True)
    feats = _TENSES[tense] | {"Mood": "Ind", "Number": number, "Person": person, "Polarity": "Pos"}
    return inflected(lemma, "VERB", *morphs, **feats)


def _verb(lemma: str, tense: str, subject: Word) -> Word:
    # After a plural noun the verb may always stay singular, and must if the noun is not human.
    number = subject.feats["Number"] if subject.upos == "PRON" else "Sing"
    return _conjugate(lemma, tense, subject.feats["Person"], number)


_PRONOUNS = tuple(
    inflected(form.removesuffix("nlar"), "PRON", form, Case="Nom", Number=number, Person=person)
    for (person, number), (form, _, _) in _PERSONS.items()
)
TURKISH = Language("tr", LEXICON, _PRONOUNS, tuple(_TENSES), _noun_phrase, _verb, verb_last=True, capitals={"i": "İ"})
