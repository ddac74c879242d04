export const START_FILE = "start.py";

/**
 * What takes the place of uvx. Python runs it with `-S`, so the system's packages are not seen.
 * A project from git is built at each start, so that nothing but hashed files decides what runs.
 */
export function startScript(program: string, project: string | undefined): string {
  return `import os, runpy, site, sys

PROGRAM = ${JSON.stringify(program)}
PROJECT = ${JSON.stringify(project ?? "")}
HERE = os.path.dirname(os.path.abspath(__file__))


def prepend(variable, folder):
    os.environ[variable] = os.pathsep.join(filter(None, [folder, os.environ.get(variable)]))


def use(folder):
    site.addsitedir(folder)
    prepend("PYTHONPATH", folder)
    prepend("PATH", os.path.join(folder, "bin"))
    return folder


def build():
    import atexit, shutil, subprocess, tempfile

    def copy(source, target):
        os.chmod(shutil.copyfile(source, target), os.stat(source).st_mode | 0o200)

    work = tempfile.mkdtemp(prefix="plugseal-build-")
    atexit.register(shutil.rmtree, work, True)
    shutil.copytree(os.path.join(HERE, "source"), os.path.join(work, "source"), copy_function=copy)
    built = os.path.join(work, "built")
    how = "--no-config --no-cache --no-index --no-deps --no-build-isolation --quiet".split()
    where = ["--python", sys.executable, "--target", built, os.path.join(work, PROJECT)]
    command = ["uv", "pip", "install", *how, *where]
    if subprocess.call(command, cwd=work, stdin=subprocess.DEVNULL, stdout=sys.stderr) != 0:
        sys.exit("The server could not be built from its commit.")
    return built


site.setquit()
os.environ["PYTHONNOUSERSITE"] = "1"
folders = [use(os.path.join(HERE, "site-packages"))]
if PROJECT:
    folders.insert(0, use(build()))
name = PROGRAM + (".exe" if os.name == "nt" else "")
paths = [os.path.join(folder, "bin", name) for folder in folders]
path = next(filter(os.path.isfile, paths), None) or sys.exit("It has no program " + PROGRAM)
sys.argv[0] = path
with open(path, "rb") as file:
    head = file.read(1024)
    file.seek(max(0, os.path.getsize(path) - 1024))
    is_launcher = b"__main__.py" in file.read()
if is_launcher or head.startswith(b"#!") and b"python" in head:
    runpy.run_path(path, run_name="__main__")
elif os.name == "nt":
    import subprocess

    sys.exit(subprocess.call(sys.argv))
else:
    os.execv(path, sys.argv)
`;
}
