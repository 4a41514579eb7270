"""Runs one user's function for a worker, which writes a line of JSON to stdin and reads a line in reply.

The first line defines the function: {run, name, source, arguments, returns}. The reply is {} or {error}. Every further
line is a list of argument lists. The reply lists their results, with {error} for a call that failed. Such an error never
quotes a value. PythonValues.java is the other end of the conversions.
"""
import sys

# The working directory must not shadow the standard library.
sys.path[:] = [entry for entry in sys.path if entry]

import ast
import base64
import datetime
import decimal
import json
import math
import numbers
import os
import signal
import threading
import time
import types

FILE = "<python>"
EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)
MILLISECOND = datetime.timedelta(milliseconds=1)


class Unsuitable(Exception):
    """A result that its declared type cannot hold."""


def nullable(convert):
    return lambda value: None if value is None else convert(value)


def reader(sql_type):
    parts = [reader(part) for part in sql_type["parts"]]
    return nullable({
        "FLOAT": float,
        "DOUBLE": float,
        "DECIMAL": decimal.Decimal,
        "BYTES": base64.b64decode,
        "DATE": lambda days: EPOCH.date() + datetime.timedelta(days=days),
        "TIME": lambda nanos: (EPOCH + datetime.timedelta(microseconds=nanos // 1000)).time(),
        "TIMESTAMP": lambda millis: EPOCH + millis * MILLISECOND,
        "ARRAY": lambda items: [parts[0](item) for item in items],
        "MAP": lambda pairs: {parts[0](key): parts[1](value) for key, value in pairs},
        "ROW": lambda items: {name: read(item) for name, read, item in zip(sql_type["names"], parts, items)},
    }.get(sql_type["kind"], lambda value: value))


def write_integer(value):
    if not -(2 ** 63) <= value < 2 ** 63:
        raise Unsuitable("an integer of more than 64 bits")
    return int(value)


def write_float(value):
    value = float(value)
    return value if math.isfinite(value) else json.dumps(value)


def write_decimal(value):
    value = decimal.Decimal(str(value))
    if not value.is_finite() or abs(value.adjusted()) > 1000:
        raise Unsuitable("a number that no DECIMAL can hold")
    return str(value)


def write_time(value):
    return (((value.hour * 60 + value.minute) * 60 + value.second) * 10 ** 6 + value.microsecond) * 1000


def write_timestamp(value):
    if value.utcoffset() is None:
        raise Unsuitable("a datetime without a tzinfo")
    return (value - EPOCH) // MILLISECOND


def writer(sql_type):
    kind, names = sql_type["kind"], sql_type["names"]
    parts = [writer(part) for part in sql_type["parts"]]

    def write_row(value):
        if len(value) > len(names) or (set(value) - set(names) if isinstance(value, dict) else len(value) < len(names)):
            raise Unsuitable("other fields than those of the declared ROW")
        items = [value.get(name) for name in names] if isinstance(value, dict) else value
        return [write(item) for write, item in zip(parts, items)]

    accepted, convert = {
        "BOOLEAN": (bool, bool),
        "FLOAT": ((float, numbers.Real, decimal.Decimal), write_float),
        "DOUBLE": ((float, numbers.Real, decimal.Decimal), write_float),
        "DECIMAL": ((decimal.Decimal, numbers.Real), write_decimal),
        "STRING": (str, str.__str__),
        "BYTES": ((bytes, bytearray), lambda value: base64.b64encode(value).decode()),
        "DATE": (datetime.date, lambda value: value.toordinal() - EPOCH.toordinal()),
        "TIME": (datetime.time, write_time),
        "TIMESTAMP": (datetime.datetime, write_timestamp),
        "ARRAY": ((list, tuple), lambda items: [parts[0](item) for item in items]),
        "MAP": (dict, lambda entries: [[parts[0](key), parts[1](value)] for key, value in entries.items()]),
        "ROW": ((dict, tuple, list), write_row),
    }.get(kind, ((int, numbers.Integral), write_integer))

    def write(value):
        if not isinstance(value, accepted) and hasattr(value, "tolist"):
            value = value.tolist()  # NumPy's scalars and arrays
        if not isinstance(value, accepted):
            raise Unsuitable(f"a Python {type(value).__name__} where {kind} is declared")
        return convert(value)

    return nullable(write)


def describe(error):
    """The exception's class, and the last line of the user's source that it passed."""
    place, trace = "", error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == FILE:
            place = f" at line {trace.tb_lineno}"
        trace = trace.tb_next
    return type(error).__name__ + place


def bound_names(tree):
    """The names that the module's own scope binds."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name
        elif isinstance(node, ast.FunctionDef):
            yield node.name
        elif not isinstance(node, (ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda, ast.comprehension)):
            yield from bound_names(node)


def entry_point(tree, name, count):
    """The name to call: the function's own, or else that of the only def."""
    defs = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    if name not in defs and name in bound_names(tree):
        return name
    if name not in defs and len(defs) != 1:
        raise Unsuitable(f"the source defines no function {name}; write def {name}(...)")
    node = defs.get(name) or next(iter(defs.values()))
    positional = len(node.args.posonlyargs) + len(node.args.args)
    fits = positional - len(node.args.defaults) <= count and (count <= positional or node.args.vararg)
    if not fits and not node.decorator_list:
        raise Unsuitable(f"def {node.name} has {positional} parameters, and `arguments` lists {count} types; make them agree")
    return node.name


def load(definition):
    tree = ast.parse(definition["source"].lstrip("\ufeff"), FILE)
    code = compile(tree, FILE, "exec")
    name = entry_point(tree, definition["name"], len(definition["arguments"]))
    if not definition["run"]:
        return None
    module = sys.modules["millrace_function"] = types.ModuleType("millrace_function")
    exec(code, module.__dict__)
    return getattr(module, name)


def serve(requests, reply):
    definition = json.loads(requests.readline())
    try:
        function = load(definition)
    except Unsuitable as error:
        return reply({"error": str(error)})
    except BaseException as error:
        if isinstance(error, SyntaxError) and error.filename == FILE:
            return reply({"error": f"Python cannot parse line {error.lineno}: {error.msg}"})
        # Any other message may quote a secret.
        return reply({"error": describe(error) + (f": {error}" if isinstance(error, ImportError) else "")})
    readers = [reader(argument) for argument in definition["arguments"]]
    write = writer(definition["returns"])

    def call(arguments):
        try:
            return write(function(*[read(value) for read, value in zip(readers, arguments)]))
        except Unsuitable as error:
            return {"error": f"returned {error}"}
        except Exception as error:
            return {"error": f"raised {describe(error)}"}
        except BaseException as error:
            # Python would print the message of such as SystemExit, which may quote a value.
            code = getattr(error, "code", 1)
            os._exit(code if isinstance(code, int) else 1)

    reply({})
    for line in requests:
        reply([call(arguments) for arguments in json.loads(line)])


def exit_with_parent(parent):
    """A function that hangs never sees the end of stdin."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def main():
    # The function must not meet the protocol: it reads nothing, and what it prints goes to the log.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    # Ctrl-C reaches all processes of the terminal, and the worker needs this one until it has stopped.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, args=(os.getppid(),), daemon=True).start()

    def reply(message):
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()

    serve(requests, reply)


main()
