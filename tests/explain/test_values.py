"""A value that came from memory is shown only if the buffer still holds what the launch read."""

from example import Histogram


class Values(Histogram):
    def values(self, *flags, mode=""):
        (finding,) = self.checked(*flags, mode=mode).of_type("finding")
        self.assertEqual(
            [call["code"].strip() for call in finding["access"]["calls"]],
            ["bump(bins,   value / WIDTH); // the faulty call"],
        )
        self.assertEqual(finding["arguments"], [{"arg": 2, "name": "count", "type": "int", "value": "960"}])
        values = {value["name"]: value.get("value") for value in finding["access"]["values"]}
        self.assertEqual(values["i"], str(finding["access"]["global_id"][0]))
        return values["bin"], values["value"]

    def test_a_buffer_is_read_while_it_is_unchanged(self):
        self.assertEqual(self.values("--sync", mode="reuse"), ("31", "496"))

    def test_of_one_that_is_changed_or_gone_only_what_follows_from_the_address_is_told(self):
        self.assertEqual(self.values(mode="reuse"), ("31", None))
        self.assertEqual(self.values(), ("31", None))
