"""A small Russian lexicon and its regular inflection. As in most print, ё is written е."""

import re
from functools import cache

from morphbench.synthetic.syntax import (
    RELATIONS,
    Language,
    Phrase,
    Word,
    inflected,
    parse_lexicon,
)

# Both sides of an analogy have objects of one gender and animacy, so that they share the adjective's forms.
LEXICON = parse_lexicon("""
food.people: кулинар официант кондитер мясник кухарка официантка
food.places: ресторан буфет пиццерия трактир бар
food.meals: каша пирог котлета блюдо лепешка омлет борщ блин запеканка
    | горячий соленый жирный пряный сытный | готовить разогревать солить подогревать | остывать подгорать
food.fruit: груша банан апельсин слива лимон персик абрикос арбуз
    | спелый сладкий кислый сочный свежий | чистить нарезать покупать пробовать | созревать портиться
school.people: студент преподаватель ученик студентка писатель аспирант
school.places: школа класс библиотека аудитория лицей
school.texts: книга журнал роман рассказ учебник сказка поэма сочинение
    | длинный короткий научный исторический | читать переводить редактировать цитировать
    | начинаться заканчиваться
school.problems: задача пример уравнение вопрос задание теорема правило
    | трудный простой сложный логический | разбирать объяснять повторять понимать | усложняться упрощаться
transport.people: водитель пассажир пилот капитан машинист механик
transport.places: гараж ангар терминал тоннель автопарк
transport.vehicles: машина автобус грузовик трамвай автомобиль велосипед троллейбус фургон
    | быстрый медленный электрический современный | водить останавливать арендовать ремонтировать
    | тормозить разгоняться
transport.luggage: чемодан сумка пакет коробка рюкзак посылка ящик
    | тяжелый легкий пустой полный | тащить грузить взвешивать поднимать | падать теряться
farm.people: фермер пастух садовник доярка ветеринар
farm.places: колхоз огород сарай теплица амбар
farm.animals: корова баран коза бык петух утка кролик индюк
    | голодный смирный упитанный домашний | кормить гладить поить ловить | гулять отдыхать
farm.plants: береза куст роза тюльпан растение липа ромашка
    | зеленый пышный дикий душистый | поливать сажать выращивать удобрять | расцветать зеленеть
building.people: строитель инженер архитектор плотник маляр каменщик
building.places: котлован подвал барак павильон подъезд
building.parts: стена крыша забор балкон труба лестница фундамент колонна
    | высокий прочный широкий деревянный | красить строить измерять укреплять | рушиться трескаться
building.tools: топор пила нож лопата отвертка стамеска напильник
    | острый ржавый стальной тупой | точить использовать приносить хранить | ржаветь ломаться
people: | молодой пожилой опытный усталый трудолюбивый спокойный
    | | спешить приезжать возвращаться уходить отправляться
places: | большой маленький новый старый дальний | | открываться закрываться
positive: | хороший отличный прекрасный замечательный чудесный превосходный приятный великолепный
    | хвалить любить ценить рекомендовать | | охотно радостно горячо
negative: | плохой ужасный скверный отвратительный мерзкий жалкий негодный противный
    | ругать критиковать презирать браковать | | сердито резко злобно
neutral: | обычный нормальный стандартный средний типичный привычный рядовой
    | изучать замечать показывать описывать | | иногда обычно снова
names: Иван Анна Сергей Мария Андрей Ольга Борис Елена Максим Ирина Антон Татьяна Игорь Нина Виктор Юлия
    Олег Марина Алексей Светлана Николай Лариса Денис Ксения Михаил Галина Степан Полина Кирилл Алина
cities: Самара Омск Тула Новосибирск Томск Калуга Саратов Уфа Иркутск Пенза Курск Вологда Мурманск
    Кострома Ярославль Владимир
regions: Европа Азия Америка Африка Атлантика | Северный Южный Восточный Западный
organisations: Университет Банк Администрация Институт Академия Театр
capital-country: Москва Россия Париж Франция Берлин Германия Рим Италия Лондон Англия Анкара Турция
    Мадрид Испания Варшава Польша Вена Австрия Прага Чехия Будапешт Венгрия
    | российский французский немецкий итальянский английский турецкий испанский польский австрийский
    чешский венгерский
capital: фестиваль конкурс форум концерт | | проводить устраивать
country: товар прибор материал продукт | | производить экспортировать
male-female: папа мама мужчина женщина король королева дедушка бабушка мальчик девочка принц принцесса
    внук внучка актер актриса жених невеста царь царица
    | синий черный лиловый серый желтый красный голубой оранжевый белый розовый
male: пиджак галстук костюм жилет | | носить надевать
female: сарафан браслет шарф кулон | | выбирать примерять
""")

_MALES = LEXICON["male-female"].nouns[::2]
_ANIMATE = {
    noun
    for name, group in LEXICON.items()
    if name.endswith((".people", ".animals")) or name in ("names", "male-female")
    for noun in group.nouns
}
_VELARS, _HUSHERS = "гкх", "жчшщ"
_CASES = ("Nom", "Gen", "Acc", "Ins", "Loc")
_ROLES = {
    "subject": ("Nom", ""),
    "object": ("Acc", ""),
    "owner": ("Gen", ""),
    "namesake": ("Gen", ""),
    "in": ("Loc", "в"),
    "from": ("Gen", "из"),
    "to": ("Acc", "в"),
    "with": ("Ins", "с"),
    "for": ("Gen", "для"),
}
# By the lemma's end: gender, then singular and plural endings. "-" is none, and "=" depends on animacy.
_DECLENSIONS = {
    "ия": ("Fem", "я и ю ей и", "и й = ями ях"),
    "ие": ("Neut", "е я = ем и", "я й = ями ях"),
    "а": ("Fem", "а ы у ой е", "ы - = ами ах"),
    "о": ("Neut", "о а = ом е", "а - = ами ах"),
    "ь": ("Masc", "ь я = ем е", "и ей = ями ях"),
    "й": ("Masc", "й я = ем е", "и ев = ями ях"),
    "": ("Masc", "- а = ом е", "ы ов = ами ах"),
}
_ADJECTIVES = {
    "Masc": "ый ого = ым ом",
    "Fem": "ая ой ую ой ой",
    "Neut": "ое ого = ым ом",
    "Plur": "ые ых = ыми ых",
}
# Each person's pronoun and its endings in the first and second conjugations. "I" would change some stems.
_PERSONS = {
    ("1", "Plur"): ("мы", "ем", "им"),
    ("3", "Plur"): ("они", "ют", "ят"),
    ("2", "Plur"): ("вы", "ете", "ите"),
    ("3", "Sing"): ("он", "ет", "ит"),
}


def _ending(endings: str, case: str, animacy: str) -> str:
    by_case = dict(zip(_CASES, endings.split(), strict=True))
    if by_case[case] == "=":
        case = "Gen" if animacy == "Anim" else "Nom"
    return by_case[case].strip("-")


def _spell(stem: str, ending: str) -> str:
    if stem[-1] in _HUSHERS:
        return ending[:1].translate(str.maketrans("ыяю", "иау")) + ending[1:]
    return ending.replace("ы", "и") if stem[-1] in _VELARS else ending


@cache
def _noun(lemma: str, case: str, number: str) -> Word:
    gender, singular, plural = next(row for end, row in _DECLENSIONS.items() if lemma.endswith(end))
    animacy = "Anim" if lemma in _ANIMATE else "Inan"
    stem = lemma.removesuffix(_ending(singular, "Nom", animacy))
    ending = _spell(stem, _ending(plural if number == "Plur" else singular, case, animacy))
    # Stress decides these: the lexicon's masculines in a husher stress the ending, and the rest the stem.
    if stem[-1] == "ц":
        ending = ending.replace("о", "е")
    elif stem[-1] in _HUSHERS and ending in ("ов", "ой"):
        ending = "ей"
    if gender == "Fem" and not ending and re.search("[^аеиоуыэюя]к$", stem):
        stem = stem[:-1] + ("ек" if stem[-2] in _HUSHERS else "ок")
    feats = {"Animacy": animacy, "Case": case, "Gender": "Masc" if lemma in _MALES else gender}
    return inflected(lemma, "PROPN" if lemma.istitle() else "NOUN", stem, ending, Number=number, **feats)


@cache
def _adjective(lemma: str, case: str, number: str, gender: str, animacy: str) -> Word:
    stem, endings = lemma[:-2], _ADJECTIVES[gender if number == "Sing" else number]
    ending = _ending(endings, case, animacy)
    if ending == "ый":
        ending = lemma[-2:]
    elif lemma.endswith("ий") and stem[-1] not in _VELARS:
        ending = ending[0].translate(str.maketrans("ыоау", "иеяю")) + ending[1:]
    feats = {"Case": case, "Degree": "Pos", "Number": number}
    if number == "Sing":
        feats["Gender"] = gender
    if case == "Acc" and (number == "Plur" or gender == "Masc"):
        feats["Animacy"] = animacy
    return inflected(lemma.lower(), "ADJ", stem, _spell(stem, ending), **feats)


@cache
def _preposition(lemma: str, following: str) -> Phrase:
    # A vowel breaks up a cluster of like consonants: во Францию, со студентом.
    cluster = re.match("(в [вф]|с [сзшж])[^аеиоуыэюя]", f"{lemma} {following.lower()}")
    return Phrase(inflected(lemma, "ADP", lemma + "о" * bool(cluster)), "case")


def _noun_phrase(noun: str, role: str, number: str, adjective: str, owner: Phrase | None) -> Phrase:
    case, preposition = _ROLES[role]
    head = _noun(noun, case, number)
    before: tuple[Phrase, ...] = ()
    if adjective:
        agreeing = _adjective(adjective, case, number, head.feats["Gender"], head.feats["Animacy"])
        before = (Phrase(agreeing, "amod"),)
    if preposition:
        before = (_preposition(preposition, adjective or noun), *before)
    return Phrase(head, RELATIONS[role], before, (owner,) if owner else ())


@cache
def _conjugate(lemma: str, tense: str, person: str, number: str, gender: str) -> Word:
    stem = lemma.removesuffix("ся").removesuffix("ть")
    reflexive = lemma.endswith("ся")
    feats = {"Aspect": "Imp", "Mood": "Ind", "Number": number, "Tense": tense, "VerbForm": "Fin"}
    if tense == "Past":
        morphs = [stem, "л", {"Masc": "", "Fem": "а", "Neut": "о"}[gender] if number == "Sing" else "и"]
        feats |= {"Gender": gender} if number == "Sing" else {}
    else:
        _, first, second = _PERSONS[person, number]
        is_second = stem.endswith("и")
        morphs = [stem[:-1], _spell(stem[:-1], second)] if is_second else [re.sub("ова$", "у", stem), first]
        feats["Person"] = person
    if reflexive:
        morphs.append("сь" if morphs[-1].endswith(tuple("аеио")) else "ся")
    return inflected(lemma, "VERB", *morphs, Voice="Mid" if reflexive else "Act", **feats)


def _verb(lemma: str, tense: str, subject: Word) -> Word:
    feats = subject.feats
    return _conjugate(lemma, tense, feats.get("Person", "3"), feats["Number"], feats.get("Gender", ""))


_PRONOUNS = tuple(
    inflected(form, "PRON", form, Case="Nom", Number=number, Person=person, **gender)
    for (person, number), (form, _, _) in _PERSONS.items()
    for gender in [{"Gender": "Masc"} if number == "Sing" else {}]
)
RUSSIAN = Language("ru", LEXICON, _PRONOUNS, ("Pres", "Past"), _noun_phrase, _verb, verb_last=False, capitals={})
