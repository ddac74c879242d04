import nodeModule from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { compileFunction, type Module, SourceTextModule, SyntheticModule } from "node:vm";
import type { SealedFiles } from "../wire.ts";
import { SealedCopy } from "./sealed-files.ts";
import { loadLexer, readSource, type Source } from "./source.ts";
import { suppliedModule } from "./supplied.ts";
import { unsupported } from "./unsupported.ts";

const COMMONJS_PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];

type Require = ((specifier: string) => unknown) & { resolve(specifier: string): string };

function asModule(exported: unknown, identifier: string): Module {
  const members: Record<string, unknown> = Object(exported);
  const names = Object.keys(members).filter((name) => name !== "default");
  const module = new SyntheticModule(
    ["default", ...names],
    () => {
      module.setExport("default", exported);
      for (const name of names) {
        module.setExport(name, members[name]);
      }
    },
    { identifier },
  );
  return module;
}

/**
 * Loads one plugin's modules. Node's own loader is not used: it would search the folders above the
 * sealed copy, read bytes that nobody hashed, and on Node 20 know nothing of TypeScript.
 */
export class Loader {
  readonly #copy: SealedCopy;
  readonly #modules = new Map<string, Module>();
  /** Node 20 crashes on a synthetic module that is garbage-collected before it is evaluated. */
  readonly #outsiders = new Map<string, Module>();
  readonly #required = new Map<string, { exports: unknown }>();
  #linking: Promise<unknown> = Promise.resolve();

  constructor(files: SealedFiles) {
    this.#copy = new SealedCopy(files);
  }

  async defaultExport(entry: string): Promise<unknown> {
    await loadLexer();
    const { namespace } = await this.#evaluated(this.#moduleAt(entry));
    const exported = (namespace as { default?: { __esModule?: true; default?: unknown } }).default;
    return exported?.__esModule ? exported.default : exported;
  }

  /** One graph is linked at a time, since two may share a module that is half linked. */
  async #evaluated(module: Module): Promise<Module> {
    const linked = this.#linking.then(async () => {
      if (module.status === "unlinked") {
        await module.link((specifier, { identifier }) =>
          this.#moduleFor(specifier, this.#copy.pathOf(identifier)),
        );
      }
    });
    this.#linking = linked.catch(() => {});
    await linked;
    await module.evaluate();
    return module;
  }

  /** Undefined unless the import is Node's or the host's. */
  #outside(specifier: string): unknown {
    if (specifier === "module" || specifier === "node:module") {
      const createRequire = (from: string | URL): Require =>
        this.#requireFrom(this.#copy.pathOf(from));
      return { ...nodeModule, createRequire };
    }
    return process.getBuiltinModule(specifier) ?? suppliedModule(specifier);
  }

  #moduleFor(specifier: string, from: string): Module {
    const outside = this.#outside(specifier);
    if (outside === undefined) {
      return this.#moduleAt(this.#copy.resolve(specifier, from, "import"));
    }
    const module = this.#outsiders.get(specifier) ?? asModule(outside, specifier);
    this.#outsiders.set(specifier, module);
    return module;
  }

  #importFrom(from: string): (specifier: string) => Promise<Module> {
    return async (specifier) => this.#evaluated(this.#moduleFor(specifier, from));
  }

  #moduleAt(path: string): Module {
    const module = this.#modules.get(path) ?? this.#compile(path);
    this.#modules.set(path, module);
    return module;
  }

  #compile(path: string): Module {
    const source = readSource(this.#copy, path);
    const filename = this.#copy.onDisk(path);
    const url = pathToFileURL(filename).href;
    if (source.format !== "module") {
      return asModule(this.#required.get(path)?.exports ?? this.#run(path, source), url);
    }
    return new SourceTextModule(source.code, {
      identifier: url,
      importModuleDynamically: this.#importFrom(path),
      initializeImportMeta(meta): void {
        Object.assign(meta, { url, filename, dirname: dirname(filename) });
      },
    });
  }

  #requireFrom(from: string): Require {
    const find = (specifier: string): string => this.#copy.resolve(specifier, from, "require");
    const load = (specifier: string): unknown =>
      this.#outside(specifier) ?? this.#exportsOf(find(specifier));
    const resolve = (specifier: string): string =>
      nodeModule.isBuiltin(specifier) ? specifier : this.#copy.onDisk(find(specifier));
    return Object.assign(load, { resolve });
  }

  #exportsOf(path: string): unknown {
    const known = this.#required.get(path);
    return known ? known.exports : this.#run(path, readSource(this.#copy, path));
  }

  #run(path: string, { format, code }: Source): unknown {
    if (format === "module") {
      throw unsupported(`Loading the ES module ${path} with require()`);
    }
    const filename = this.#copy.onDisk(path);
    const require = this.#requireFrom(path);
    const module = { exports: format === "json" ? JSON.parse(code) : {}, filename, require };
    // Known before it runs, so that modules may require each other.
    this.#required.set(path, module);
    try {
      if (format === "commonjs") {
        const options = { filename, importModuleDynamically: this.#importFrom(path) };
        const body = compileFunction(code, COMMONJS_PARAMETERS, options);
        body.call(module.exports, module.exports, require, module, filename, dirname(filename));
      }
    } catch (error) {
      this.#required.delete(path);
      throw error;
    }
    return module.exports;
  }
}
