"""The installed tree and the Debian package."""

from example import WithExample
from harness import BUILD, ERROR_STATUS, ROOT, run


class Install(WithExample):
    def assert_does_its_job(self, prefix):
        clsan = [prefix / "bin/clsan", "--require-checked", "--cache-size=0"]
        self.assertIn("[data-race]", self.expect(run([*clsan, *self.blur("faulty.cl")]), ERROR_STATUS).err)
        self.expect(run([*clsan, *self.blur("repaired.cl")]))

    def test_a_moved_tree_works(self):
        self.assert_does_its_job(self.install().rename(self.tmp / "my: tools"))

    def test_nothing_installed_points_into_the_checkout(self):
        programs = [
            path for path in self.install().rglob("*") if path.is_file() and path.read_bytes()[:4] == b"\x7fELF"
        ]
        self.assertGreater(len(programs), 3)
        for program in programs:
            linking = self.expect(run(["readelf", "--dynamic", program])).out
            self.assertNotRegex(linking, rf"\[.*({ROOT}|{BUILD})", program)

    def test_the_debian_package_works_and_names_what_it_needs(self):
        self.need("dpkg-shlibdeps")
        self.expect(run(["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.tmp]))
        (package,) = self.tmp.glob("clsan_*.deb")
        depends = run(["dpkg-deb", "--field", package, "Depends"]).out
        for name in ("clang-19", "libclang1-19", "libglib2.0-0", "libjansson4", "libopencl1"):
            self.assertIn(name, depends)
        self.expect(run(["dpkg-deb", "--extract", package, self.tmp / "root"]))
        self.assertTrue((self.tmp / "root/usr/share/doc/clsan/copyright").exists())
        self.assert_does_its_job(self.tmp / "root/usr")

    def test_the_manual_page_is_well_formed(self):
        page = self.install() / "share/man/man1/clsan.1"
        done = self.expect(run([self.need("man"), "--warnings", "--local-file", page], env={"LC_ALL": "C.UTF-8"}))
        self.assertEqual(done.err, "")
        self.assertIn("--halt-on-error", done.out)

    def test_completion(self):
        script = self.install() / "share/bash-completion/completions/clsan"
        ask = 'source "$0"; COMP_WORDS=(clsan "$@") COMP_CWORD=$#; _clsan; echo "${COMPREPLY[@]}"'
        for words, offered in [
            (["--sar"], "--sarif"),
            (["unregiste"], "unregister"),
            (["--only", "=", "data-race,out"], "data-race,out-of-bounds"),
            (["--json", "x", "--color", "n"], "never"),
            (["--recheck", "./app", "--sar"], ""),
        ]:
            self.assertEqual(run(["bash", "-c", ask, script, *words]).out.strip(), offered, words)
