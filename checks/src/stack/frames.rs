//! Reads the stack frames and the calls of this program from its machine code, so that a CPU
//! without AVX-512 can still tell how much stack the 512-bit code needs.

use std::collections::{BTreeMap, HashMap};
use std::process::Command;

#[derive(Default)]
struct Function {
    frame_len: usize,
    is_512_bit: bool,
    /// Every address that its code mentions. Those that are functions count as called.
    mentions: Vec<usize>,
}

/// The program's functions and statics, by their addresses in its file.
pub(crate) struct Frames {
    functions: HashMap<usize, Function>,
    /// What to subtract from a function pointer to get such an address.
    load_offset: usize,
}

fn objdump(arguments: &[&str]) -> String {
    let program = std::env::current_exe().expect("the path of this program");
    let output = Command::new("objdump").args(arguments).arg(program).output().expect("objdump");
    assert!(output.status.success(), "objdump failed");
    String::from_utf8(output.stdout).expect("text")
}

fn hex(digits: &str) -> Option<usize> {
    usize::from_str_radix(digits.trim_start_matches("0x"), 16).ok()
}

/// Each pointer in the program's data, by its own address.
type Slots = BTreeMap<usize, usize>;

/// Calls to other crates go through such slots, and so do calls to the kernels of built-in types.
fn slots() -> Slots {
    let slot = |line: &str| {
        let (slot, rest) = line.split_once(" R_X86_64_RELATIVE")?;
        Some((hex(slot)?, hex(rest.split_once("*ABS*+")?.1.trim())?))
    };
    objdump(&["--dynamic-reloc"]).lines().filter_map(slot).collect()
}

/// A static counts as a function without a frame, which calls all that it points to.
fn statics(slots: &Slots) -> HashMap<usize, Function> {
    let parse_symbol = |line: &str| {
        let (front, back) = line.split_once(" O .data.rel.ro")?;
        let [address, len] = [front, back].map(|text| hex(text.split_whitespace().next()?));
        let (address, len) = (address?, len?);
        let mentions = slots.range(address..address + len).map(|(_, &target)| target).collect();
        Some((address, Function { mentions, ..Function::default() }))
    };
    objdump(&["--syms"]).lines().filter_map(parse_symbol).collect()
}

/// How many bytes an instruction adds to its function's frame. A large frame is taken a page at a
/// time, in a loop whose end is first worked out in r11.
fn growth(operation: &str, operands: &str, previous_operands: &str) -> usize {
    let constant = |register: &str| hex(operands.strip_prefix('$')?.strip_suffix(register)?);
    match operation {
        "push" => 8,
        "and" => constant(",%rsp").map_or(0, usize::wrapping_neg),
        "sub" if previous_operands == "%rsp,%r11" => constant(",%r11").unwrap_or(0),
        "sub" if previous_operands.ends_with(",%r11") => 0,
        "sub" => constant(",%rsp").unwrap_or(0),
        _ => 0,
    }
}

fn parse(code: &str, slots: &Slots) -> Function {
    // The frame starts with the return address.
    let mut function = Function { frame_len: 8, ..Function::default() };
    let mut previous_operands = "";
    for line in code.lines() {
        let mut words = line.split_whitespace().skip(1);
        let (operation, operands) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
        function.frame_len += growth(operation, operands, previous_operands);
        previous_operands = operands;
        // An address is printed before the name that goes with it.
        let mentioned =
            line.split_once(" <").and_then(|(front, _)| hex(front.rsplit(' ').next()?));
        function.mentions.extend(mentioned);
        function.mentions.extend(mentioned.and_then(|address| slots.get(&address)));
    }
    function
}

/// A function whose address is known both in memory and, by its name, in the file.
fn landmark() -> u32 {
    line!()
}

impl Frames {
    /// Gives `None` on other architectures.
    pub(crate) fn of_this_program() -> Option<Self> {
        cfg!(target_arch = "x86_64").then_some(())?;
        let (slots, listing) = (slots(), objdump(&["--disassemble", "--no-show-raw-insn"]));
        let (mut functions, mut load_offset) = (statics(&slots), None);
        for (title, code) in listing.split("\n\n").filter_map(|text| text.split_once(">:\n")) {
            let (address, name) = title.split_once(" <").expect("an address and a name");
            let address = hex(address).expect("an address");
            if name.contains("6frames8landmark") {
                load_offset = Some(landmark as fn() -> u32 as usize - address);
            }
            // The workloads reach neither of these, which are deep and call themselves.
            if !name.contains("panic") && !name.contains("rayon") {
                let is_512_bit = name.contains("Avx512");
                functions.insert(address, Function { is_512_bit, ..parse(code, &slots) });
            }
        }
        Some(Self { functions, load_offset: load_offset.expect("a program with symbols") })
    }

    fn deepest(&self, address: usize, with_512: bool, known: &mut HashMap<usize, usize>) -> usize {
        let function = self.functions.get(&address).filter(|found| with_512 || !found.is_512_bit);
        let Some(function) = function else { return 0 };
        if let Some(&depth) = known.get(&address) {
            return depth;
        }
        // A function that calls itself counts once.
        known.insert(address, 0);
        let callees = function.mentions.iter().map(|&callee| self.deepest(callee, with_512, known));
        let depth = function.frame_len + callees.max().unwrap_or(0);
        known.insert(address, depth);
        depth
    }

    /// How much deeper the calls under the function at `pointer` go with 512-bit code than without.
    pub(crate) fn extra_for_512_bits(&self, pointer: usize) -> usize {
        let [wide, narrow] = [true, false].map(|with_512| {
            self.deepest(pointer - self.load_offset, with_512, &mut HashMap::new())
        });
        assert!(narrow > 0, "the function was not found");
        wide.saturating_sub(narrow)
    }
}
