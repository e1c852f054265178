// SPDX-License-Identifier: MIT
// Corners of the language that the pinned packages do not reach.
pragma solidity ^0.8.35;

import * as Self from "./language.sol";

type Price is uint96;
using {add as +, negate as -, Prices.half} for Price global;

function add(Price a, Price b) pure returns (Price) { return Price.wrap(Price.unwrap(a) + Price.unwrap(b)); }
function negate(Price a) pure returns (Price) { return Price.wrap(~Price.unwrap(a)); }

uint256 constant WORDS = (7 + 2 ** 3) / 2 ** 0;
uint8 constant THIRD = 10;
event Loose(uint256 indexed id) anonymous;
error Refused(Price price, Stage stage);
enum Stage { Open, Closed }

struct Order {
    Price price;
    address owner;
    Stage stage;
    uint16[] parts;
    bytes note;
}

struct Tree {
    mapping(string => Tree) children;
    Tree[] list;
    uint8[33] small;
}

library Prices {
    function half(Price a) internal pure returns (Price) { return Price.wrap(Price.unwrap(a) / 2); }
    function depth(Tree storage tree, Stage, Base, mapping(uint256 => bool) storage) public view returns (uint256) { return tree.list.length; }
    function first(Order[] calldata orders, Stage stage) external pure returns (Order memory, Stage) { return (orders[0], stage); }
}

abstract contract Base {
    bool internal flag;
    uint128 transient lock;
    modifier guarded() virtual { _; }
    function value(uint256) external view virtual returns (uint256);
    function step() public virtual guarded returns (uint256) { return 1; }
}

abstract contract Left is Base {
    uint248 internal rest;
    function step() public virtual override returns (uint256) { return super.step() + 1; }
}

abstract contract Right is Base {
    bytes3[11] internal packed;
    function step() public virtual override returns (uint256) { emit Loose(1); return Base.step(); }
}

contract Child is Left {
    constructor(Order memory) payable {}
    function value(uint256) external pure override returns (uint256) {}
}

contract Market is Left, Right layout at erc7201("example.market") {
    using Prices for Tree;

    mapping(uint256 id => uint256 amount) public override value;
    mapping(address owner => Order[2][] orders) public book;
    Tree internal tree;
    uint64[WORDS][THIRD / 3] internal grid;
    function(uint256) external returns (bool) public callback;
    function() internal returns (uint256) hook = step;
    address payable transient payer;
    Price public immutable floor = Price.wrap(1 gwei);

    constructor(Order memory order) payable { book[msg.sender].push()[0] = order; }
    receive() external payable {}
    fallback(bytes calldata input) external returns (bytes memory) { return input[4:]; }

    modifier guarded() override { if (flag) revert Refused({stage: Stage.Open, price: -floor + floor.half()}); _; }

    function step() public override(Left, Right) returns (uint256) { return super.step(); }
    function pick(uint8) internal pure returns (bool) { return true; }
    function pick(int16) internal pure returns (bytes1) { return 0x01; }
    function pick(string memory) internal pure returns (int8) { return -1; }

    function all(bytes calldata data, string calldata text) external payable returns (bytes4, uint256[] memory list) {
        (pick(-1), pick("a"), pick(uint8(2)), 1.5 * 2, 1 << data.length, [1, 2, 300], flag ? 1 : 300, hex"00ff", unicode"é");
        (Order memory order, , address who) = abi.decode(data[1:], (Order, uint8[2], address));
        require(order.stage == type(Stage).max, Self.Refused(floor, Self.Stage.Closed));
        Child copy = new Child{salt: bytes32(data), value: 1}(Order(floor, who, Stage(0), new uint16[](1), bytes(text)));
        try copy.step{gas: 1e5}() returns (uint256 count) { list = new uint256[](count); } catch Error(string memory) {}
        (grid[0][1], rest) = (uint64(type(Market).name.length2()), 0);
        delete book[who];
        assembly { sstore(add(grid.slot, WORDS), data.offset) }
        return (this.value.selector ^ Base.value.selector ^ Refused.selector, list);
    }

    using {length2} for string;
}

function length2(string memory text) pure returns (uint256) { return bytes(string.concat(text, "!")).length; }
