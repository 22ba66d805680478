"""Machine text is cut out, and what only resembles it stays."""

import doctest
from pathlib import Path

import pytest

from enricher.text.clean.passages import passages, passages_within

BEFORE, AFTER = "The label printer stalls on long orders.", "A restart brings it back."
BLOCKS = {
    "java": """Exception in thread "main" java.lang.IllegalStateException: The queue is closed
\tat org.quay.print.Spooler.push(Spooler.java:212)
\tat java.base/java.lang.Thread.run(Unknown Source)
Caused by: java.net.SocketException: Connection reset by peer
\t... 7 common frames omitted""",
    "python": """Traceback (most recent call last):
  File "spool.py", line 14, in <module>
    for order in orders:
KeyError: 'width'

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "spool.py", line 16, in <module>
    raise LayoutError
LayoutError""",
    "javascript": """Uncaught (in promise) TypeError: Cannot read properties of undefined
    at renderLabel (label.js:31:9)
    at async Promise.all (index 0)
    at <anonymous>""",
    "c#": """System.NullReferenceException: Object reference not set to an instance of an object.
   at Quay.Print.Spooler.Push(Order order) in C:\\src\\Spooler.cs:line 40
   --- End of inner exception stack trace ---
   at Quay.Program.Main(String[] args)""",
    "go": """panic: runtime error: index out of range [3] with length 3

goroutine 1 [running]:
main.push(0xc000012345)
\t/src/quay/main.go:18 +0x1d
exit status 2""",
    "rust": """thread 'main' panicked at src/main.rs:4:5:
called `Option::unwrap()` on a `None` value
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace""",
    "rustc": """error[E0382]: borrow of moved value: `order`
 --> src/main.rs:5:20
  |
5 |     println!("{}", order);
  |                    ^^^^^ value borrowed here after move""",
    "php": """PHP Fatal error:  Uncaught Error: Call to size() on null in /var/www/a.php:9
Stack trace:
#0 /var/www/index.php(3): Spooler->push()
#1 {main}
  thrown in /var/www/a.php on line 9""",
    "ruby": """spool.rb:7:in `push': undefined method `size' for nil:NilClass (NoMethodError)
\tfrom spool.rb:12:in `<main>'""",
    "gdb": """Program received signal SIGSEGV, Segmentation fault.
0x00005555 in push (queue=0x0) at spool.c:12
(gdb) bt
#0  0x00005555 in push (queue=0x0) at spool.c:12
#1  main () at spool.c:30""",
    "log": "2031-04-02 08:15:01,220 WARN [pool_2] Spooler - The tray is empty, so we wait",
    "short log": "21/03/04 10:11:12 INFO Executor: Finished the task",
    "syslog": "Apr  2 08:15:01 dock3 cupsd[412]: Unable to open the device for writing",
    "kernel": "[   12.004511] usb 1-1: device descriptor read failed",
    "access log": '192.0.2.7 - - [02/Apr/2031:08:15:01 +0000] "GET /labels HTTP/1.1" 500 12',
    "pairs": 'level=error msg="the tray is empty" job=17 retry=true',
    "build": """[INFO] Building the spooler module
[ERROR] Failed to execute goal on project spooler""",
    "npm": "npm ERR! code ELIFECYCLE\nnpm ERR! Failed at the spooler build script.",
    "compiler": """spool.c: In function 'push':
spool.c:12:5: warning: unused variable 'tray' [-Wunused-variable]
make: *** [Makefile:4: all] Error 1""",
    "shell": "$ lpstat --verbose\nbash: lpstat: command not found",
    "user agent": "Browser: Mozilla/5.0 (Linux; Android 14; Pixel 8) AppleWebKit/537.36 "
    "(KHTML, like Gecko) Chrome/124.0 Mobile Safari/537.36",
    "code": """int copies = 2; // how many labels each parcel gets
if (copies > limit) {
    return false;
}""",
    "block comment": """/*
 * Returns the width of the widest label in the tray.
 */
int widest(Tray tray);""",
    "comments in a script": """import serial  # the port's library
# open the connection
port = serial.open(device)
    # See if it is truly open
port.write(label)""",
    "declarations": "float width;\nofstream report;\nint copies, trays;",
    "environment": "export SPOOL_PATH=[...]/spool:$SPOOL_PATH",
    "command": "quayctl spool_daemon --restart",
    "readings": "Head temperature: 41.5\nHead temperature: 41.9\nHead temperature: -3",
    "columns": "Acc X 288 Acc Y -640 Acc Z 168\nAcc X 29 Acc Y 62 Acc Z 8\nAcc X 2 Acc Y 6 Acc Z 1",
    "matlab": "global tray; % for the feeder\n% subtract the margin\nwidth = tray(2) - margin;",
    "macro": "#define feeder1A 0 //signal of the left feeder",
    "listing": "drwxrwxr-x 2 dock staff 4096 Dec  9 12:57 labels",
    "epoch": "1932883701220 Board is connecting to the printer",
    "place in a source": "Error [spool.cc:278] Unable to parse the old layout file",
    "diff": """diff --git a/spool.py b/spool.py
@@ -1,2 +1,2 @@
-tray = open_tray()
+tray = open_tray(retry=True)""",
    "yaml": "printer:\n  host: dockside\n  duplex: false\n  paper: thermal",
    "ini": "[printer]\nhost = dockside\npaper = thermal",
    "json": '{\n  "printer": "dockside",\n  "message": "The tray is empty"\n}',
    "http": "POST /labels HTTP/1.1\nContent-Type: text/plain\nCache-Control: no-cache",
    "sql": "SELECT width, height FROM labels\nWHERE tray_id = 2;",
    "id": "Request ID: 3f2b8c1e-9d4a-4c6b-8e2f-1a2b3c4d5e6f",
    "level after a name": """npm error code ERESOLVE
npm error Fix the upstream dependency conflict, or retry""",
    "pytest": """========== short test summary info ==========
FAILED tests/test_tray.py::test_width - assert 11 == 12
1 failed, 40 passed in 1.50s""",
    "valgrind": "==412== HEAP SUMMARY:\n==412== All heap blocks were freed",
    "containers": "web_1  | Waiting for the migration lock\nweb_1  | Giving up after ten attempts",
    "logfmt": 'level=warn ts=12 msg="the tray was empty when the job began"',
    "json record": '{"level":"error","message":"the tray was empty when the job began"}',
    "indented message": """fail: Quay.Print.Spooler[1]
      An unhandled exception has occurred while executing the request.""",
    "frame": "╷\n│ Error: Invalid provider configuration\n╵",
    "between prompts": "$ quayctl sync --all\nSyncing three remote vaults\n$ echo $?\n1",
    "two lines of code": "** (ClauseError) no clause in Tray.width(nil)\n  lib/tray.ex:12: Tray",
    "ends of a trace": """Program received signal SIGSEGV, Segmentation fault.
#0  0x00005555 in push (queue=0x0) at spool.c:12
        No symbol table info available.
Backtrace stopped: previous frame inner (corrupt stack?)""",
    "build id": "Baunummer: 20310402081501",
}


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize("kind", BLOCKS)
def test_a_block_goes_and_the_prose_around_it_stays(kind, between):
    assert passages(between.join([BEFORE, BLOCKS[kind], AFTER])) == [BEFORE, AFTER]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "It fails with Mozilla/5.0 (NT 10.0; Win64; x64) Gecko/20100101 Build 20310402081501 "
            "on my laptop",
            "It fails with — on my laptop",
        ),
        ("It hangs in Quay/5.0 (Pad; CPU OS 17 like Mac OS X) Spool/6.1", "It hangs in —"),
        ("The spooler ignores /etc/quay/spool.conf.", "The spooler ignores —."),
        ("It broke in commit 9fceb02d0ae5 and v2.1.0", "It broke in commit — and —"),
    ],
)
def test_a_stretch_inside_a_sentence_leaves_a_gap(text, expected):
    assert passages(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "A NullPointerException in LabelWriter stops the job, and spool.py hides it.",
        "Calling open_tray() twice makes std::vector throw.",
        "Python 3.12.1 is 15% faster than 3.11.4 on the A100/H100 nodes.",
        "The energy is E = mc^2, and f(x) = 2x + 1 is a line.",
        "Dissolve Ca(OH)2 and Fe2(SO4)3 in N,N-dimethylformamide or poly(ethylene glycol).",
        "Leeds 2-1 Hull (Okoro 12', 78'; Marsh 45+2')\nLund won 6-4 7-6(5) in 1:43:20.",
        "Display: 6.1-inch OLED, 2532x1170\nWireless: Wi-Fi 802.11a/b/g/n/ac\nPorts: USB-C 3.2",
        "colour: navy blue\nmaterial: merino wool\nsizes: S/M/L/XL",
        "WARNING: Keep the charger away from water.\nModel: XR-200/B, 110/220V",
        "[03/04/2031, 10:15:22] Ines: the boiler leaks\n[03/04/2031, 10:16:02] Bo: which valve",
        "2031-04-02 08:15 Customer called about the gas/electricity bill.",
        "The lease covers:\nheat pumps;\ngas boilers;\nand/or solar panels (see p.4).",
        "打印机在调用open_tray()时出错，请检查/etc/quay/spool.conf文件。",
        "設定ファイル config.yaml の max_size=10 を変更します。",
        "Ошибка возникает в spool.py при вызове open_tray().",
    ],
)
def test_prose_keeps_every_word(text):
    assert " ".join(passages(text)).split() == text.split()


@pytest.mark.parametrize(
    "prose",
    [
        "You will need:\nfresh apples;\nbrown sugar;\nplain flour;\nand some patience.",
        "Water bottle 500 ml\nWater bottle 750 ml\nWater bottle 1000 ml",
        "please raise max_size soon",
        "9780140449136 Crime and Punishment",
        "import duties rose again",
    ],
)
def test_lists_and_chat_that_resemble_code_stay(prose):
    assert " ".join(passages(f"{BEFORE}\n\n{prose}\n\n{AFTER}")).split() == (
        f"{BEFORE} {prose} {AFTER}".split()
    )


@pytest.mark.parametrize(
    "line",
    [
        "it only happens when the tray is empty",
        "my fix: restart",
        "2. reload paper",
        "Any ideas?",
        "ich habe nichts geändert: 0 Updates",
    ],
)
def test_a_persons_line_ends_a_programs_output(line):
    (kept,) = passages(f"{BLOCKS['java']}\n{line}")
    assert kept == line.removeprefix("2. ")


def test_a_trackers_attachments_leave_a_gap():
    text = "The tray jams !jam shot.png|width=640! as in [^spool-dump.log] too!"
    assert passages(text) == ["The tray jams — as in — too!"]


def test_a_table_of_words_stays():
    table = (
        "| option | meaning |\n|---|---|\n| max_size | largest parcel |\n| dry_run | no labels |"
    )
    assert "largest parcel" in passages(table)


def test_a_title_keeps_the_error_that_it_quotes():
    title = "KeyError: missing label width"
    assert passages_within([title, BLOCKS["python"]], 10_000) == ([title], False)


def test_the_manual_s_example_gives_what_it_shows():
    page = Path(__file__).resolve().parents[2] / "docs/how-it-works/machine-text.md"
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert tried and not failed
