import uuid
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from annotation.domain.queue import leases
from annotation.models import Lease, Pair
from annotation.models.prepared import Prepared
from tests.factories import ingest, paper


def fields(row):
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


def test_it_gives_the_rows_that_the_queryset_gives(study, cast, django_assert_num_queries):
    ingest(study, paper("p", 2))
    anns, bens = leases.next_lease(cast.ann), leases.next_lease(cast.ben)

    def build(member, token, moment):
        found = Lease.objects.filter(Q(member=member) | Q(token=token), expires_at__gt=moment)
        return found.select_related("pair__paper", "chosen_by").order_by("id")

    prepared, now = Prepared(build), timezone.now()
    for arguments, wanted in [
        ((cast.ann, uuid.uuid4(), now), [anns]),
        ((cast.ann, bens.token, now), [anns, bens]),
        ((cast.ben.pk, bens.token, now + timedelta(days=1)), []),
    ]:
        with django_assert_num_queries(1):
            rows = [(fields(x), fields(x.pair.paper), x.chosen_by) for x in prepared(*arguments)]
        assert rows == [(fields(x), fields(x.pair.paper), None) for x in build(*arguments)]
        assert [row["id"] for row, _, _ in rows] == [lease.pk for lease in wanted]


def test_each_shape_is_built_once_and_text_stays_a_value(study):
    ingest(study, paper("it's 100%s", 3))
    built = []

    @Prepared
    def keys(key, *, most):
        built.append(most)
        pairs = Pair.objects.filter(paper__key=key, paper__title="On it's 100%s")
        return pairs.values_list("paper__key", "gold")[:most]

    assert keys("it's 100%s", most=2) == [("it's 100%s", False)] * 2
    assert keys.first("' OR ''='", most=2) is None
    assert len(keys("it's 100%s", most=5)) == 3
    assert built == [2, 5]


def test_lists_of_any_length_share_one_statement(study):
    ingest(study, paper("p", 4))
    a, b, c, d = Pair.objects.order_by("id").values_list("pk", flat=True)
    built = []

    @Prepared
    def between(wanted, unwanted):
        built.append(unwanted == [])
        pairs = Pair.objects.filter(~Q(pk__in=unwanted), pk__in=wanted)
        return pairs.order_by("id").values_list("pk")

    assert between([a, b, c], [b]) == [(a,), (c,)]
    assert between([d, 2**62], [a, b, c]) == [(d,)]
    assert between([a, b], []) == [(a,), (b,)]
    assert between([], [a]) == []
    assert built == [False, True, False]
